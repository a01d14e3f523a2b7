//! The theme is embedded in the binary, so a file added to it must trigger a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=assets");
}
