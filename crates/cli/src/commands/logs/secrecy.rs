//! The option of every command that masks secrets.

use tellset::Secrets;

#[derive(Clone, Copy, clap::Args)]
pub struct Secrecy {
    /// Print passwords, tokens, card numbers and e-mail addresses, and not ***
    #[arg(long)]
    reveal: bool,
}

impl Secrecy {
    pub fn secrets(self) -> Secrets {
        if self.reveal {
            Secrets::Revealed
        } else {
            Secrets::Masked
        }
    }
}
