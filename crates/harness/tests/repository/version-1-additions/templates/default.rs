// {{name}}: {{title}} <{{url}}>
fn main() {}
