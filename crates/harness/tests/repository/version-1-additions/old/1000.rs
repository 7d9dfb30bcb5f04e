fn main() {
    let n: u32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
    println!("{} ", 2 * n);
}
