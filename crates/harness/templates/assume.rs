
/// `judge stress` passes over an input for which this is false. Call it before any slow work.
#[allow(dead_code)]
fn assume(condition: bool) {
    if !condition {
        std::process::exit(65);
    }
}
