#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: &Args, _: &clap::ArgMatches) -> anyhow::Result<()> {
    anyhow::bail!("this is still in the Python package")
}
