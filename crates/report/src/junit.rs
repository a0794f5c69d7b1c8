//! JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

pub enum TestResult {
    Passed,
    Skipped(String),
    Failed { message: String, details: String },
}

pub fn junit(suite: &str, results: impl IntoIterator<Item = (String, TestResult)>) -> String {
    let mut tests = TestSuite::new(suite);
    for (name, result) in results {
        let mut status = match result {
            TestResult::Passed => TestCaseStatus::success(),
            TestResult::Skipped(_) => TestCaseStatus::skipped(),
            TestResult::Failed { .. } => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        match result {
            TestResult::Passed => {}
            TestResult::Skipped(why) => _ = status.set_message(why),
            TestResult::Failed { message, details } => {
                _ = status.set_message(message).set_description(details)
            }
        }
        let mut test = TestCase::new(name, status);
        test.set_classname(suite);
        tests.add_test_case(test);
    }
    let mut report = Report::new("heir-fuzz");
    report.add_test_suite(tests);
    report.to_string().expect("writing to memory cannot fail")
}
