fn main() {
    println!("2 1");
}
