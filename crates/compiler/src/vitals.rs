//! What `/proc` says of a running process.

use std::time::Duration;

fn children(pid: u32) -> String {
    std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default()
}

/// The CPU time of a process and of its children, such as the binary under a wrapper script.
pub(crate) fn cpu_time(pid: u32) -> Option<Duration> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let ticks: u64 = stat
        .rsplit_once(')')?
        .1
        .split_whitespace()
        .skip(11)
        .take(4)
        .filter_map(|field| field.parse::<u64>().ok())
        .sum();
    let inherited: Duration =
        children(pid).split_whitespace().filter_map(|child| cpu_time(child.parse().ok()?)).sum();
    Some(Duration::from_millis(ticks * 10) + inherited)
}

pub(crate) fn peak_memory_kib(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

/// Whether all threads wait for an event, and no child is there to cause one.
pub(crate) fn is_asleep(pid: u32) -> bool {
    let sleeps = |thread: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        stat.rsplit_once(')').is_some_and(|fields| fields.1.starts_with(" S"))
    };
    children(pid).is_empty()
        && std::fs::read_dir(format!("/proc/{pid}/task")).is_ok_and(|threads| threads.flatten().all(sleeps))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_process_with_nothing_to_wait_for_is_asleep() {
        let falls_asleep = |script: &str| {
            let mut child = std::process::Command::new("sh").args(["-c", script]).spawn().unwrap();
            let look = |_| {
                std::thread::sleep(Duration::from_millis(20));
                is_asleep(child.id())
            };
            let slept = (0..25).any(look);
            child.kill().unwrap();
            child.wait().unwrap();
            slept
        };
        assert!(falls_asleep("exec sleep 5"));
        assert!(!falls_asleep("while :; do :; done"));
        assert!(!falls_asleep("sleep 5 >/dev/null 2>&1; :"));
    }
}
