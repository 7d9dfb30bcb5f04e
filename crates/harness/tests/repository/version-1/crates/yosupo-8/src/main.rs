fn main() {
    // A keyword from edition 2024 on.
    let gen = "yes no";
    println!("{gen}");
}
