//! A progress bar on stderr: only on a terminal, and only once a run has proved long.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{FormattedDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::escape::visible;

const QUIET_START: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

static IS_SHOWN: AtomicBool = AtomicBool::new(false);
static WAITING: AtomicUsize = AtomicUsize::new(0);

/// What takes a bar off the line, if one is on it. The bar comes back below the next message.
pub(super) fn make_room() -> &'static str {
    if IS_SHOWN.load(Relaxed) {
        erase_line()
    } else {
        ""
    }
}

pub(crate) fn erase_line() -> &'static str {
    if io::stderr().is_terminal() {
        "\r\x1b[K"
    } else {
        ""
    }
}

/// The bar goes away when this is dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub(crate) fn new(doing: &str, steps: usize) -> Self {
        Self::styled("{msg} [{bar:24}] {pos}/{len} {elapsed}", doing, steps)
    }

    /// For steps that all take about the same time.
    pub(crate) fn with_time_left(doing: &str, steps: usize) -> Self {
        Self::styled("{msg} [{bar:24}] {pos}/{len} {eta} left", doing, steps)
    }

    pub(crate) fn countdown(what: &str) -> Self {
        Self::styled("{msg} starts in {prefix}", what, 0)
    }

    pub(crate) fn set_left(&self, left: Duration) {
        self.bar.set_prefix(FormattedDuration(left).to_string());
    }

    /// No bar is drawn while this waits, since another process has the terminal.
    pub(crate) fn hidden_during(wait: impl FnOnce()) {
        WAITING.fetch_add(1, Relaxed);
        wait();
        WAITING.fetch_sub(1, Relaxed);
    }

    fn styled(template: &str, doing: &str, steps: usize) -> Self {
        let style = ProgressStyle::with_template(template);
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid").progress_chars("=> "))
            .with_message(visible(doing));
        let painter = io::stderr().is_terminal().then(|| {
            let bar = bar.clone();
            let (stop, stopped) = mpsc::channel();
            let waited = move |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            let paint = move || {
                if waited(QUIET_START) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    IS_SHOWN.store(true, Relaxed);
                    while waited(REDRAW) {
                        if WAITING.load(Relaxed) == 0 {
                            bar.tick();
                        }
                    }
                    bar.finish_and_clear();
                    IS_SHOWN.store(false, Relaxed);
                }
            };
            (stop, thread::spawn(paint))
        });
        Self { bar, painter }
    }

    pub(crate) fn set(&self, steps: usize) {
        self.bar.set_position(steps as u64);
    }

    pub(crate) fn is_done(&self) -> bool {
        Some(self.bar.position()) >= self.bar.length()
    }

    /// Counts a step, and hands back its result.
    pub(crate) fn step<T>(&self, result: T) -> T {
        self.bar.inc(1);
        result
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            let _ = painter.join();
        }
    }
}
