//! Bytes as text.

/// Decodes `bytes` in the encoding with this WHATWG label, with replacement. A byte-order mark of that encoding is dropped.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode(label: &str, bytes: &[u8]) -> String {
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
    encoding.decode_with_bom_removal(bytes).0.into_owned()
}

/// Decodes `bytes` in the encoding with this WHATWG label, with replacement. A byte-order mark of that encoding is dropped.
///
/// The host's decoder does it, because the tables of every encoding would be a sixth of the download.
#[cfg(target_arch = "wasm32")]
pub fn decode(label: &str, bytes: &[u8]) -> String {
    let decoded = web_sys::TextDecoder::new_with_label(label).and_then(|decoder| decoder.decode_with_u8_array(bytes));
    decoded.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned())
}
