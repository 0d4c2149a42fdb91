//! Any text gives a short error, or distinct queues that read back as themselves.

#![no_main]

use gridrules::ErrorKind;
use gridrules_bots::perfect::Pattern;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let pattern = match text.parse::<Pattern>() {
        Ok(pattern) => pattern,
        Err(error) => {
            return assert!(error.kind() == ErrorKind::Spec && error.to_string().len() < 1000);
        }
    };
    // A longer one can take a second to list.
    if pattern.pieces() <= 6 {
        let queues = pattern.queues().unwrap();
        assert!(queues.is_sorted_by(|a, b| a < b));
        let last = queues[queues.len() - 1];
        assert_eq!(
            last.to_string()
                .parse::<Pattern>()
                .unwrap()
                .queues()
                .unwrap(),
            [last]
        );
    }
});
