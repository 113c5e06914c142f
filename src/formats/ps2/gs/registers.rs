//! The names and fields of the registers.

pub const PRIM: usize = 0x00;
pub const TEX0: usize = 0x06;
pub const PRMODECONT: usize = 0x1A;
pub const PRMODE: usize = 0x1B;
pub const TEXCLUT: usize = 0x1C;
pub const TEXA: usize = 0x3B;
pub const FRAME: usize = 0x4C;
pub const BITBLTBUF: usize = 0x50;
pub const TRXPOS: usize = 0x51;
pub const TRXREG: usize = 0x52;
pub const TRXDIR: usize = 0x53;

pub const PRIMITIVES: [&str; 8] =
    ["point", "line", "line strip", "triangle", "triangle strip", "triangle fan", "sprite", "invalid"];

const MODE: &str = "PRIM:0:3 IIP:3:1 TME:4:1 FGE:5:1 ABE:6:1 AA1:7:1 FST:8:1 CTXT:9:1 FIX:10:1";
const TEXTURE: &str =
    "TBP0:0:14 TBW:14:6 PSM:20:6 TW:26:4 TH:30:4 TCC:34:1 TFX:35:2 CBP:37:14 CPSM:51:4 CSM:55:1 CSA:56:5 CLD:61:3";
const XYZF: &str = "X:0:16 Y:16:16 Z:32:24 F:56:8";
const XYZ: &str = "X:0:16 Y:16:16 Z:32:32";
const DISPFB: &str = "FBP:0:9 FBW:9:6 PSM:15:5 DBX:32:11 DBY:43:11";
const DISPLAY: &str = "DX:0:12 DY:12:11 MAGH:23:4 MAGV:27:2 DW:32:12 DH:44:11";

/// An address, a name, and fields as `name:lowest bit:size`. A name that ends in `_` is a pair, one for each context.
const GENERAL: &[(usize, &str, &str)] = &[
    (0x00, "PRIM", MODE),
    (0x01, "RGBAQ", "R:0:8 G:8:8 B:16:8 A:24:8 Q:32:float"),
    (0x02, "ST", "S:0:float T:32:float"),
    (0x03, "UV", "U:0:14 V:16:14"),
    (0x04, "XYZF2", XYZF),
    (0x05, "XYZ2", XYZ),
    (0x06, "TEX0_", TEXTURE),
    (0x08, "CLAMP_", "WMS:0:2 WMT:2:2 MINU:4:10 MAXU:14:10 MINV:24:10 MAXV:34:10"),
    (0x0A, "FOG", "F:56:8"),
    (0x0C, "XYZF3", XYZF),
    (0x0D, "XYZ3", XYZ),
    (0x14, "TEX1_", "LCM:0:1 MXL:2:3 MMAG:5:1 MMIN:6:3 MTBA:9:1 L:19:2 K:32:signed"),
    (0x16, "TEX2_", "PSM:20:6 CBP:37:14 CPSM:51:4 CSM:55:1 CSA:56:5 CLD:61:3"),
    (0x18, "XYOFFSET_", "OFX:0:16 OFY:32:16"),
    (0x1A, "PRMODECONT", "AC:0:1"),
    (0x1B, "PRMODE", MODE.split_at(9).1),
    (0x1C, "TEXCLUT", "CBW:0:6 COU:6:6 COV:12:10"),
    (0x22, "SCANMSK", "MSK:0:2"),
    (0x34, "MIPTBP1_", "TBP1:0:14 TBW1:14:6 TBP2:20:14 TBW2:34:6 TBP3:40:14 TBW3:54:6"),
    (0x36, "MIPTBP2_", "TBP4:0:14 TBW4:14:6 TBP5:20:14 TBW5:34:6 TBP6:40:14 TBW6:54:6"),
    (0x3B, "TEXA", "TA0:0:8 AEM:15:1 TA1:32:8"),
    (0x3D, "FOGCOL", "FCR:0:8 FCG:8:8 FCB:16:8"),
    (0x3F, "TEXFLUSH", ""),
    (0x40, "SCISSOR_", "SCAX0:0:11 SCAX1:16:11 SCAY0:32:11 SCAY1:48:11"),
    (0x42, "ALPHA_", "A:0:2 B:2:2 C:4:2 D:6:2 FIX:32:8"),
    (0x44, "DIMX", ""),
    (0x45, "DTHE", "DTHE:0:1"),
    (0x46, "COLCLAMP", "CLAMP:0:1"),
    (0x47, "TEST_", "ATE:0:1 ATST:1:3 AREF:4:8 AFAIL:12:2 DATE:14:1 DATM:15:1 ZTE:16:1 ZTST:17:2"),
    (0x49, "PABE", "PABE:0:1"),
    (0x4A, "FBA_", "FBA:0:1"),
    (0x4C, "FRAME_", "FBP:0:9 FBW:16:6 PSM:24:6 FBMSK:32:32"),
    (0x4E, "ZBUF_", "ZBP:0:9 PSM:24:4 ZMSK:32:1"),
    (0x50, "BITBLTBUF", "SBP:0:14 SBW:16:6 SPSM:24:6 DBP:32:14 DBW:48:6 DPSM:56:6"),
    (0x51, "TRXPOS", "SSAX:0:11 SSAY:16:11 DSAX:32:11 DSAY:48:11 DIR:59:2"),
    (0x52, "TRXREG", "RRW:0:12 RRH:32:12"),
    (0x53, "TRXDIR", "XDIR:0:2"),
    (0x54, "HWREG", ""),
    (0x60, "SIGNAL", "ID:0:32 IDMSK:32:32"),
    (0x61, "FINISH", ""),
    (0x62, "LABEL", "ID:0:32 IDMSK:32:32"),
];

/// As [`GENERAL`], by offset in the block of privileged registers.
pub const PRIVILEGED: &[(usize, &str, &str)] = &[
    (0x00, "PMODE", "EN1:0:1 EN2:1:1 CRTMD:2:3 MMOD:5:1 AMOD:6:1 SLBG:7:1 ALP:8:8"),
    (0x10, "SMODE1", "CMOD:13:2"),
    (0x20, "SMODE2", "INT:0:1 FFMD:1:1 DPMS:2:2"),
    (0x30, "SRFSH", ""),
    (0x40, "SYNCH1", ""),
    (0x50, "SYNCH2", ""),
    (0x60, "SYNCV", ""),
    (0x70, "DISPFB1", DISPFB),
    (0x80, "DISPLAY1", DISPLAY),
    (0x90, "DISPFB2", DISPFB),
    (0xA0, "DISPLAY2", DISPLAY),
    (0xB0, "EXTBUF", ""),
    (0xC0, "EXTDATA", ""),
    (0xD0, "EXTWRITE", ""),
    (0xE0, "BGCOLOR", "R:0:8 G:8:8 B:16:8"),
    (0x1000, "CSR", "FIELD:13:1"),
    (0x1010, "IMR", ""),
    (0x1040, "BUSDIR", ""),
    (0x1080, "SIGLBLID", ""),
];

/// A value as `NAME=number` for each of its fields.
pub fn spell(fields: &str, value: u64) -> String {
    let field = |spec: &str| {
        let (name, rest) = spec.split_once(':')?;
        let (low, size) = rest.split_once(':')?;
        let part = value >> low.parse::<u32>().ok()?;
        Some(match size {
            "float" => format!("{name}={}", crate::bytes::Value::Float(f32::from_bits(part as u32))),
            "signed" => format!("{name}={}", (part as i32) << 20 >> 20),
            _ => format!("{name}={}", super::bits(part, 0, size.parse().ok()?)),
        })
    };
    fields.split(' ').filter_map(field).collect::<Vec<_>>().join(" ")
}

/// A general register's name, and its value by field.
pub fn describe(address: usize, value: u64) -> (String, String) {
    let is_it =
        |(first, name, _): &&(usize, &str, &str)| *first == address || (name.ends_with('_') && first + 1 == address);
    GENERAL.iter().find(is_it).map_or((format!("undefined {address:#04X}"), String::new()), |(first, name, fields)| {
        (
            if name.ends_with('_') { format!("{name}{}", address - first + 1) } else { (*name).to_owned() },
            spell(fields, value),
        )
    })
}
