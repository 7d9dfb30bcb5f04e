fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let n: u8 = line.parse().unwrap();
    println!("{}", n.min(5));
}
