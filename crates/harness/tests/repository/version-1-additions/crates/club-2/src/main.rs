// club-2:  <>
fn main() {}
