#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("this is still in the Python package")
}
