//! The known releases (section 1.1). Any disc opens by its structure; these only give it a name.

/// A release of the game.
#[derive(Debug)]
pub struct Release {
    /// The name of its boot file.
    pub boot_file: &'static str,
    /// Where it was sold, and as what.
    pub edition: &'static str,
    /// The paths and SHA-256 hashes of the files of a good dump, where they are published.
    pub files: &'static [(&'static str, &'static str)],
}

impl Release {
    /// The release that boots this file.
    pub fn find(boot_file: &str) -> Option<&'static Self> {
        RELEASES.iter().find(|release| release.boot_file.eq_ignore_ascii_case(boot_file))
    }
}

/// The serial that a boot file's name stands for: `SLUS_212.07` is `SLUS-21207`.
pub fn serial(boot_file: &str) -> String {
    boot_file.to_ascii_uppercase().replace('_', "-").replace('.', "")
}

static RELEASES: [Release; 5] = [
    Release {
        boot_file: "SLUS_212.07",
        edition: "North America",
        files: &[
            ("SLUS_212.07", "56ac18170704111c9cbf2f3a8a71ee5b708f39706649671ca1b1314451ef9c28"),
            ("SYSTEM.CNF", "d8164b4efe758a4b4eb14ad0760142feeb1ecd4b0c6f8c589b3e7ef67d335639"),
            ("DATA.HD6", "25149ebc4f67b6618e5f0c9cf4f5f1c89926abbe59d4fa6864b6e816301ae037"),
            ("DATA.DAT", "357d632844dad4e1af9ed10a92aa6b4a37345cac3964b3d7a478101d08c949ed"),
            ("DATA2.HD6", "0375d982e84bff9e62d2fd7bc9e38c503ed540a6265527e9fdb5ee676a663bb7"),
            ("DATA2.DAT", "838feccdf9c9fd147262469ec95a7a5b3f54ef81d0c23cdfa2caa7a3907bfad0"),
            ("BIN/BATTLE.BIN", "c3d3a9b8955145350ff67229185b2b4f0bc950ef873d2deae4536274cee9ead0"),
            ("BIN/CASINO.BIN", "f5586241cb0e2ba9d0b55c78e8e76aef20fe20fcaa27fd614bf9a48acad9f003"),
            ("BIN/MENU.BIN", "95d42b7a074c23f9475eba1580f7b3328a4836db70d66c3de7a5308bf54ad50f"),
            ("BIN/SHOP.BIN", "fb936a7ea5d949e63a4d0ec52e89800cba99b089b6af6ad95b20c84c9c65d108"),
            ("BIN/TITLE.BIN", "c3736b85493ad8a17b8f0873c7a4bf8cf9cf16a7e0f0879dd99c8fd5e0b1f311"),
            ("BIN/VIEWER.BIN", "79d88e50c0c943f7241a674614496913cb42c6bcc25afb4da431530983bd42f3"),
        ],
    },
    Release {
        boot_file: "SLES_539.74",
        edition: "Europe",
        files: &[
            ("SLES_539.74", "7e9dc0e8255bebb955c0c603cb3d22e962fc1454501d9ec58fdcce921e133a22"),
            ("SYSTEM.CNF", "d048f57d6b664ed86bd428640c2e6e296d3cdd296255fa8a6adad011284c3ee2"),
            ("DATA.HD6", "84fa7c814ed94f41c10a9459dac06f19fbe5a998bff46c56b757c90b1dccd8c4"),
            ("DATA.DAT", "f274114dfeae0306ae21a00eaae7e2e5fa4ad7eee0b8a1019f955124f168ba4c"),
            ("DATA2.HD6", "0375d982e84bff9e62d2fd7bc9e38c503ed540a6265527e9fdb5ee676a663bb7"),
            ("DATA2.DAT", "838feccdf9c9fd147262469ec95a7a5b3f54ef81d0c23cdfa2caa7a3907bfad0"),
            ("BIN/BATTLE.BIN", "3054b924f87b322d6bdeb367efc31fb8b72029e81852cd66492dea1a0a16d1f3"),
            ("BIN/CASINO.BIN", "ab2345667a49ee1ef08dffd31ca36c40412f1889822b99d073547ef2b5796d28"),
            ("BIN/MENU.BIN", "d0935df3974c8f04f519951192ed85a6294b5549620af871590f95bd342b095d"),
            ("BIN/SHOP.BIN", "ae9f1d1b1d9911d1a33be864db12a086f89c07ef24c9e5c1cd85ea5f541f9082"),
            ("BIN/TITLE.BIN", "5a82ff3750a7eeec975c2c2fa3384c9d3a66ec5f8acd7aa9944360dba30dfcaa"),
        ],
    },
    Release { boot_file: "SLPM_658.88", edition: "Japan", files: &[] },
    Release { boot_file: "SLPM_664.81", edition: "Japan, reissue", files: &[] },
    Release { boot_file: "SLPM_624.90", edition: "Premium Disc", files: &[] },
];
