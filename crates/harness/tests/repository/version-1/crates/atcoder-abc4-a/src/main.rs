fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let n: u8 = line.parse().unwrap();
    if let Some(n) = Some(n)
        && n > 0
    {
        println!("{}", 1.0 / f64::from(n));
    }
}
