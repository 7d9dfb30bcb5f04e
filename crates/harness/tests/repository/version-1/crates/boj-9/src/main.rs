fn main() {
    todo!("not started")
}
