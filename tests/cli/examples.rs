//! The catalogues under examples/.

use crate::{Desk, has, in_repository};

#[test]
fn every_example_is_sound_and_passes_its_own_cases() {
    for example in ["fiscal-review", "own-model", "ledger-audit", "travel-assistant", "research-desk", "strategies"] {
        let (desk, folder) = (Desk::new(), in_repository("examples").join(example));
        let call = |words: &str| desk.call(&format!("{words} --catalog '{}'", folder.display()));
        assert_eq!(call("check").out, "No problems found.\n", "{example}");
        let tested = call("test");
        has(&tested.out, " passed, 0 failed");
        assert_eq!(tested.code, 0);
    }
}
