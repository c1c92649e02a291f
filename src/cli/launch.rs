use super::*;
pub fn explore(_: Arguments) -> Result<Outcome> { Ok(Outcome::Nothing) }
