//! The system calls that the standard library lacks, each behind a safe function.

use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::time::Duration;
use std::{io, mem};

use libc::{c_int, pid_t};

use super::{Limits, Role};
use crate::text::MIB;

/// The most that a tool may write to one file: room for any input, and a stop for a flood.
const TOOL_OUTPUT_MIB: u64 = 512;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static EXIT_BELL: AtomicI32 = AtomicI32::new(-1);

fn on_signal(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: both handlers in this file do only what is allowed inside a signal handler.
    unsafe { libc::signal(signal, handler as libc::sighandler_t) };
}

/// From now on, Ctrl-C sets [`is_interrupted`] instead of ending the process.
pub(crate) fn catch_interrupts() {
    extern "C" fn note(_: c_int) {
        INTERRUPTED.store(true, Relaxed);
    }
    on_signal(libc::SIGINT, note);
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// A socket that gets a byte whenever a child exits.
pub(super) fn exit_bell() -> io::Result<UnixStream> {
    extern "C" fn ring(_: c_int) {
        // SAFETY: `write` is async-signal-safe, and reads one byte of a static.
        unsafe { libc::write(EXIT_BELL.load(Relaxed), b"!".as_ptr().cast(), 1) };
    }
    let (bell, rope) = UnixStream::pair()?;
    rope.set_nonblocking(true)?;
    EXIT_BELL.store(rope.into_raw_fd(), Relaxed);
    on_signal(libc::SIGCHLD, ring);
    Ok(bell)
}

/// Waits until a descriptor can be read or is closed, and says which are.
pub(super) fn poll<const N: usize>(fds: [BorrowedFd; N], timeout: Duration) -> [bool; N] {
    let mut fds = fds.map(|fd| libc::pollfd {
        fd: fd.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the pointer and the length are those of `fds`. On an error, no `revents` is set.
    unsafe { libc::poll(fds.as_mut_ptr(), N as _, timeout.as_millis() as c_int) };
    fds.map(|fd| fd.revents != 0)
}

/// Makes the child start under the limits of its role. It also forces a real `fork`: after a
/// `vfork`, the child's peak memory would begin at its parent's.
pub(super) fn confine(command: &mut Command, role: Role) {
    let limit = |resource, wanted: u64| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: both calls get a valid `rlimit`. A lower hard limit is the most there is.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
            libc::setrlimit(resource, &limit);
        }
    };
    let prepare = move || {
        limit(libc::RLIMIT_CORE, 0);
        let Role::Solution(limits) = role else {
            limit(libc::RLIMIT_FSIZE, TOOL_OUTPUT_MIB * MIB);
            return Ok(());
        };
        limit(libc::RLIMIT_FSIZE, Limits::OUTPUT_MIB * MIB);
        limit(libc::RLIMIT_STACK, limits.stack_kib * 1024);
        Ok(())
    };
    // SAFETY: `prepare` makes plain system calls. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    end_with_parent(command);
}

pub(super) struct Reaped {
    pub(super) pid: pid_t,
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
        pid,
        status: ExitStatus::from_raw(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory_kib: usage.ru_maxrss as u64 / units_in_kib,
    }))
}

/// Kills a process, or with a negative id its whole group.
pub(super) fn kill(pid: pid_t) {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

pub(super) fn signal_name(signal: c_int) -> String {
    let name = match signal {
        libc::SIGABRT => "SIGABRT",
        libc::SIGALRM => "SIGALRM",
        libc::SIGBUS => "SIGBUS",
        libc::SIGFPE => "SIGFPE",
        libc::SIGHUP => "SIGHUP",
        libc::SIGILL => "SIGILL",
        libc::SIGINT => "SIGINT",
        libc::SIGKILL => "SIGKILL",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGQUIT => "SIGQUIT",
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGSYS => "SIGSYS",
        libc::SIGTERM => "SIGTERM",
        libc::SIGTRAP => "SIGTRAP",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}

pub(crate) use platform::end_with_parent;
pub(super) use platform::{adopt_orphans, children, cpu_time, pin, resident_kib};

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;

    use super::*;

    /// Makes the child die with the thread that starts it.
    pub(crate) fn end_with_parent(command: &mut Command) {
        // SAFETY: `prctl` is a plain system call, and with these arguments touches no memory.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            })
        };
    }

    /// Makes this process the parent of every descendant that loses its own.
    pub(crate) fn adopt_orphans() {
        // SAFETY: with these arguments, `prctl` touches no memory.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    }

    /// Keeps a process, and its children to come, on the core that this thread is on.
    pub(crate) fn pin(pid: pid_t) {
        // SAFETY: an empty set is all zeros, `CPU_SET` checks its index, and the size is the set's.
        unsafe {
            if let Ok(core @ ..1024) = usize::try_from(libc::sched_getcpu()) {
                let mut cores: libc::cpu_set_t = mem::zeroed();
                libc::CPU_SET(core, &mut cores);
                libc::sched_setaffinity(pid, size_of_val(&cores), &cores);
            }
        }
    }

    fn status_field(pid: pid_t, field: &str) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        value.split_whitespace().next()?.parse().ok()
    }

    /// From the process's own clock. A timer signal would be charged by the tick, which on a
    /// busy core is far too much.
    pub(crate) fn cpu_time(pid: pid_t) -> Option<Duration> {
        // SAFETY: both calls get valid pointers to plain numbers.
        unsafe {
            let (mut clock, mut time) = (0, mem::zeroed::<libc::timespec>());
            let is_read = libc::clock_getcpuclockid(pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }

    pub(crate) fn resident_kib(pid: pid_t) -> Option<u64> {
        status_field(pid, "VmRSS:")
    }

    pub(crate) fn children() -> Vec<pid_t> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let this = Some(u64::from(std::process::id()));
        pids.filter(|&pid| status_field(pid, "PPid:") == this)
            .collect()
    }
}

/// macOS cannot pin a process, tie it to its parent or adopt orphans. Process groups must do.
#[cfg(target_os = "macos")]
mod platform {
    use super::*;

    pub(crate) fn end_with_parent(_: &mut Command) {}

    pub(crate) fn adopt_orphans() {}

    pub(crate) fn pin(_: pid_t) {}

    /// The wall clock stops a solution here, and its CPU time is judged once it has ended.
    pub(crate) fn cpu_time(_: pid_t) -> Option<Duration> {
        None
    }

    pub(crate) fn resident_kib(pid: pid_t) -> Option<u64> {
        // SAFETY: the structure is plain numbers, and is the one that this flavour fills.
        unsafe {
            let mut info: libc::rusage_info_v0 = mem::zeroed();
            let result = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V0, (&raw mut info).cast());
            (result == 0).then_some(info.ri_resident_size / 1024)
        }
    }

    pub(crate) fn children() -> Vec<pid_t> {
        Vec::new()
    }
}
