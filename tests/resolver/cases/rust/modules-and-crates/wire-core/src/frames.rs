pub struct Frame; // @frame
//         ^ uses renamed! imported! taken!

pub fn checksum() {} // @checksum

pub struct Duration; // @namesake
