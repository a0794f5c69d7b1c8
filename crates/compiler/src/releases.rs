//! The releases of HEIR that can be installed, and the conventions of each.

use crate::Error;

#[derive(Debug, PartialEq)]
pub struct Release {
    pub version: &'static str,
    /// Meaning is tabled, never probed: a probe would learn a regression as a convention.
    pub intt_takes_inverse_root: bool,
    /// SHA-256 of the x86-64 Linux heir-opt, which identifies a copy that a user brings.
    pub(crate) x86_binary: &'static str,
    /// SHA-256 of the wheel for each of [`PLATFORMS`].
    pub(crate) wheels: [&'static str; 3],
}

/// Operating system, architecture and wheel tag.
pub(crate) const PLATFORMS: [(&str, &str, &str); 3] = [
    ("linux", "x86_64", "manylinux_2_28_x86_64"),
    ("linux", "aarch64", "manylinux_2_28_aarch64"),
    ("macos", "aarch64", "macosx_11_0_arm64"),
];

impl Release {
    /// The release that is fuzzed by default.
    pub fn pinned() -> &'static Release {
        &RELEASES[RELEASES.len() - 1]
    }

    pub fn named(version: &str) -> Result<&'static Release, Error> {
        RELEASES.iter().find(|release| release.version == version).ok_or_else(|| {
            let known: Vec<&str> = RELEASES.iter().map(|release| release.version).collect();
            Error::Setup(format!("there is no release {version}; choose from {}", known.join(", ")))
        })
    }
}

/// Oldest first.
pub static RELEASES: [Release; 9] = [
    Release {
        version: "2026.4.1",
        intt_takes_inverse_root: false,
        x86_binary: "c680d0ccdd4b3ea77a049cd833c5b03357441db8046da6bc35f5ea292cd1a8ac",
        wheels: [
            "7b085b313606a808d92b8b5c9dfb871ea70ce6fb956b9e4f94a9e70c82af6d7b",
            "69edcaa2591ac117c5eefbb2396f7751b2be16b8cd87c13a38de8576c1cb9a2a",
            "78b1990aa2b228a29d115c694b54150d063dd45ebbc1447c64d76b7c944ef2d5",
        ],
    },
    Release {
        version: "2026.5.1",
        intt_takes_inverse_root: true,
        x86_binary: "d234313552101044c2c1807c9ded0e36e296e8b8014191a369de119739d5fcc0",
        wheels: [
            "0bd64ff9d7aa1575c0bd1e5f8170a82f0a944919e566a646928c63f90e97de39",
            "023179845841e2383cb84e10c2e6636c132e48d82a42686640f5a46058d5481e",
            "e35461978995c7d0d6a8ae87bc580af6d4f1c24939e42b086583c6a1753d97e7",
        ],
    },
    Release {
        version: "2026.5.18",
        intt_takes_inverse_root: true,
        x86_binary: "9ca21e4263d2141398ce65238e5b984c1a8c9d41bd7eb186f048055e9626365b",
        wheels: [
            "3bc5403c0b48b70ab6e544aac3dc065a9a8ece424c3cff5cd59dd302eaaa0142",
            "ce67860eed50fa0fe6262426195c716ee2f82823bf60d465a31a42f7e05954a4",
            "0612aeddd8eab8244ce451142596987db0f6e8dccb762277dcf8d1f92638e1e6",
        ],
    },
    Release {
        version: "2026.6.1",
        intt_takes_inverse_root: true,
        x86_binary: "be6a00452f5e214b450d1aa6f44c8589c99078873e2c92fef3de43af6ebbd5cb",
        wheels: [
            "704ac3b4a0ba84d976fb7761027899bb620b10e3ef94590ed754ec693ed5e70f",
            "b2a4dbbf1d43e689baba4ae1e1b5b76f41f50b22bb69eef0827d1aa45f389d5d",
            "d1dc29815ded67c6e4f960875ef53452eeac5860bcfb9cdd8ef1bf9665dd09ac",
        ],
    },
    Release {
        version: "2026.7.1",
        intt_takes_inverse_root: true,
        x86_binary: "a9ab0699f7f9aa6f29ea7990753c2a9de3805c4e1623e13f183439d207098fff",
        wheels: [
            "856ad7f8c4a06807a06da0ff8f0ad8bee889a503225a89c2443dc97912e8b648",
            "0afa7904c911649ba37043834baa2eb0dab546080716fd7aa9e88e8265c16833",
            "b76748037db1cbabb03a236d2e21445c1eb13b37430ac92024e840c8223704b7",
        ],
    },
    Release {
        version: "2026.8.1",
        intt_takes_inverse_root: true,
        x86_binary: "201af628e0a430305433b0863d6b69f5c09e76dd457d8df1d828ac8f7adc4e8f",
        wheels: [
            "7730629886e20b232bfc0614dd20fee3d664d85bacb7cf15725c1fa79507ae86",
            "0aad8ccbfb848c64fabf53e94700ef807540ba626a7bb7ce3042ab16d74d5c4f",
            "34e63b92bd3a306fb0986e5a4a9cb3c7875ff0d47660479e1991478851df7964",
        ],
    },
    Release {
        version: "2026.9.1",
        intt_takes_inverse_root: true,
        x86_binary: "f79f0a56debb6ac949c81330a43332358a92bd1a57a11cf880f22e6f787ded5d",
        wheels: [
            "421ea2cdda0816a3d1544d859945618f3cd1b767b3eab2191545415232912ef5",
            "2a31bd9caf1edac255dd45378107b9b6bf1a0bbbfc915885862db4d0290f4f64",
            "562a04a91bc140bdec5a6c255064bcc5eac2164f6baa465faa85bf21d74fe3fe",
        ],
    },
    Release {
        version: "2026.10.1",
        intt_takes_inverse_root: true,
        x86_binary: "dfebaa017faf19aea9f23ba28e4f1025b50d45cd9421d6e65f9a308066304f03",
        wheels: [
            "b8a56222ac248aa7d73796a4c5e1001b0398b955d46b313e6e8954d084ec9d0b",
            "a0e077d4dee7e07e53711c4a0ee4a11b52ee44880dbd53d6e7d6f6ca80726327",
            "8cfd7ec171f07de041ea1804b1cbad6ada1f11177349b4e94b63196629504b82",
        ],
    },
    Release {
        version: "2026.11.1",
        intt_takes_inverse_root: true,
        x86_binary: "c2b4242d87ae9934b2e7d88322ef4809dee4de939357076894d81452b98e78d2",
        wheels: [
            "2c76999bdf890c4132b3b603cd7cb7039c94775c543c3a986d9defd6fe0c266a",
            "7dd0e8428d2167854f48f9547ccd6ccd1960683988c486524cc5b1b5d17962d2",
            "d9830e76ffc779978f1391992c7035bb93b39bb7e08c00fb8d01828bcd670d35",
        ],
    },
];
