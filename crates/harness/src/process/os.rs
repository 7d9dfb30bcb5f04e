//! The system calls that the standard library lacks, each behind a safe function.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, mem};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;
use signal_hook::consts::{SIGCHLD, SIGINT};

use super::launch::Caps;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C sets [`is_interrupted`] instead of ending the process.
pub(crate) fn catch_interrupts() -> io::Result<()> {
    signal_hook::flag::register(SIGINT, INTERRUPTED.clone()).map(drop)
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// The date in the machine's time zone, as 2026-01-31.
pub(crate) fn today() -> String {
    // SAFETY: `tm` is plain numbers and a pointer that is not read, and both calls get valid pointers.
    let now = unsafe {
        let mut now: libc::tm = mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut now);
        now
    };
    format!(
        "{}-{:02}-{:02}",
        1900 + now.tm_year,
        1 + now.tm_mon,
        now.tm_mday
    )
}

/// A socket that gets a byte whenever a child exits.
pub(super) fn child_exits() -> io::Result<UnixStream> {
    let (reader, writer) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
    Ok(reader)
}

/// Waits until a descriptor can be read or is closed, and says which are.
pub(super) fn poll(fds: &[BorrowedFd], timeout: Duration) -> Vec<bool> {
    let mut fds: Vec<_> = fds
        .iter()
        .map(|&fd| PollFd::new(fd, PollFlags::POLLIN))
        .collect();
    // A signal ends the wait early, with nothing ready.
    let _ = nix::poll::poll(&mut fds, timeout.try_into().unwrap_or(PollTimeout::MAX));
    fds.iter().map(|fd| fd.any() != Some(false)).collect()
}

/// Whether a read would return at once.
pub(crate) fn is_ready(fd: impl AsFd) -> bool {
    poll(&[fd.as_fd()], Duration::ZERO)[0]
}

pub(super) fn set_nonblocking(pipe: impl AsFd) -> nix::Result<()> {
    fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)
}

/// On macOS a limit gives only 64 MiB of stack, but the linker gives up to this.
pub(crate) const MACOS_STACK_MIB: u64 = 512;

/// The largest stack that a child can be given.
pub(crate) fn hard_stack_limit_kib() -> u64 {
    if cfg!(target_os = "macos") {
        return 1024 * MACOS_STACK_MIB;
    }
    getrlimit(Resource::RLIMIT_STACK).map_or(u64::MAX, |(_, hard)| hard / 1024)
}

/// Makes the child start under its limits. It also forces a real `fork`: after a
/// `vfork`, the child's peak memory would begin at its parent's.
pub(super) fn confine(command: &mut Command, caps: Caps) {
    let limit = |resource, wanted: u64| {
        // A lower hard limit is the most there is.
        let _ =
            getrlimit(resource).and_then(|(_, hard)| setrlimit(resource, hard.min(wanted), hard));
    };
    let prepare = move || {
        limit(Resource::RLIMIT_CORE, 0);
        limit(Resource::RLIMIT_FSIZE, caps.output_bytes);
        if let Some(stack_kib) = caps.stack_kib {
            limit(Resource::RLIMIT_STACK, stack_kib * 1024);
        }
        Ok(())
    };
    // SAFETY: `prepare` makes plain system calls. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    end_with_parent(command);
}

pub(super) struct Reaped {
    pub(super) pid: Pid,
    pub(super) status: ExitStatus,
    pub(super) cpu: Duration,
    pub(super) memory_kib: u64,
}

/// Collects a child that has exited, without waiting. It is an error if there is no child left.
pub(super) fn reap() -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and `wait4` gets valid pointers to fill.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (
            libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage),
            usage,
        )
    };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_in_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Ok((pid > 0).then(|| Reaped {
        pid: Pid::from_raw(pid),
        status: ExitStatus::from_raw(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory_kib: usage.ru_maxrss as u64 / units_in_kib,
    }))
}

pub(super) fn pid_of(child: &std::process::Child) -> Pid {
    Pid::from_raw(child.id() as libc::pid_t)
}

pub(super) fn kill(pid: Pid) {
    let _ = signal::kill(pid, Signal::SIGKILL);
}

pub(super) fn kill_group(leader: Pid) {
    let _ = signal::killpg(leader, Signal::SIGKILL);
}

pub(super) fn signal_name(number: i32) -> String {
    Signal::try_from(number).map_or(format!("signal {number}"), |signal| signal.to_string())
}

impl Core {
    pub(super) fn pin_this_thread(self) {
        self.pin(Pid::from_raw(0));
    }
}

/// How long this process has run, and has waited for a core.
pub(super) fn own_time() -> Duration {
    cpu_time(Pid::this()).unwrap_or_default() + queued_time(Pid::this())
}

pub(crate) use platform::end_with_parent;
pub(super) use platform::{
    Core, adopt_orphans, children, cpu_time, is_runnable, queued_time, resident_kib,
};

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;

    use nix::sched::{CpuSet, sched_getcpu, sched_setaffinity};
    use nix::sys::prctl;
    use nix::time::clock_getcpuclockid;

    use super::*;

    /// Makes the child die with the thread that starts it.
    pub(crate) fn end_with_parent(command: &mut Command) {
        // SAFETY: `prctl` is a plain system call. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(|| prctl::set_pdeathsig(Signal::SIGKILL).or(Ok(()))) };
    }

    /// Makes this process the parent of every descendant that loses its own.
    pub(crate) fn adopt_orphans() {
        let _ = prctl::set_child_subreaper(true);
    }

    #[derive(Clone, Copy)]
    pub(crate) struct Core(CpuSet);

    impl Core {
        /// The one that this thread is on.
        pub(crate) fn current() -> Self {
            let mut cores = CpuSet::new();
            let _ = sched_getcpu().and_then(|core| cores.set(core));
            Self(cores)
        }

        /// Keeps a process, and its children to come, on this core.
        pub(crate) fn pin(self, pid: Pid) {
            let _ = sched_setaffinity(pid, &self.0);
        }
    }

    fn status_field<T: std::str::FromStr>(pid: Pid, field: &str) -> Option<T> {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        value.split_whitespace().next()?.parse().ok()
    }

    /// From the process's own clock. A timer signal would be charged by the tick, which on a
    /// busy core is far too much.
    pub(crate) fn cpu_time(pid: Pid) -> Option<Duration> {
        Some(clock_getcpuclockid(pid).ok()?.now().ok()?.into())
    }

    /// How long its threads have been ready to run, but had no core.
    pub(crate) fn queued_time(pid: Pid) -> Duration {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))
            .into_iter()
            .flatten()
            .flatten();
        let nanos = threads.filter_map(|thread| {
            let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            figures.split(' ').nth(1)?.parse::<u64>().ok()
        });
        Duration::from_nanos(nanos.sum())
    }

    pub(crate) fn is_runnable(pid: Pid) -> bool {
        status_field(pid, "State:") == Some('R')
    }

    pub(crate) fn resident_kib(pid: Pid) -> Option<u64> {
        status_field(pid, "VmRSS:")
    }

    pub(crate) fn children() -> Vec<Pid> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let this = Some(u64::from(std::process::id()));
        pids.map(Pid::from_raw)
            .filter(|&pid| status_field(pid, "PPid:") == this)
            .collect()
    }
}

/// macOS cannot pin a process, tie it to its parent or adopt orphans. Process groups must do.
#[cfg(target_os = "macos")]
mod platform {
    use super::*;

    pub(crate) fn end_with_parent(_: &mut Command) {}

    pub(crate) fn adopt_orphans() {}

    #[derive(Clone, Copy)]
    pub(crate) struct Core;

    impl Core {
        pub(crate) fn current() -> Self {
            Self
        }

        pub(crate) fn pin(self, _: Pid) {}
    }

    pub(crate) fn queued_time(_: Pid) -> Duration {
        Duration::ZERO
    }

    pub(crate) fn is_runnable(_: Pid) -> bool {
        false
    }

    /// The wall clock stops a solution here, and its CPU time is judged once it has ended.
    pub(crate) fn cpu_time(_: Pid) -> Option<Duration> {
        None
    }

    pub(crate) fn resident_kib(pid: Pid) -> Option<u64> {
        // SAFETY: the structure is plain numbers, and is the one that this flavour fills.
        unsafe {
            let mut info: libc::rusage_info_v0 = mem::zeroed();
            let result =
                libc::proc_pid_rusage(pid.as_raw(), libc::RUSAGE_INFO_V0, (&raw mut info).cast());
            (result == 0).then_some(info.ri_resident_size / 1024)
        }
    }

    pub(crate) fn children() -> Vec<Pid> {
        Vec::new()
    }
}
