//! Searching a text for any of several bytes, where they are more than the three that memchr takes.

#[derive(Clone, Copy)]
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).with(bytes)
    }

    pub const fn with(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            (self.0[*byte as usize], bytes) = (true, rest);
        }
        self
    }

    /// The offset of the first byte of `text` that is in the set.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        text.iter().position(|&byte| self.0[usize::from(byte)])
    }
}
