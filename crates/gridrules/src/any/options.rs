//! Typed options: for each game, a builder that has only that game's options.

/// Defines a builder over [`Options`](crate::Options). `builders.rs`, which is generated, has
/// one for each game.
macro_rules! typed_options {
    (
        $(#[$doc:meta])*
        $options:ident for $game:ty, rules $rules:ty $(, preset $preset:literal)?;
        $($(#[$setter_doc:meta])* $name:ident: $type:ty $(as $spell:expr)?,)*
    ) => {
        $(#[$doc])*
        ///
        /// They convert to a [`Spec`](crate::Spec), for a batch or a replay.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[must_use]
        pub struct $options(pub(super) $crate::base::Options);

        impl $options {
            /// The defaults.
            pub fn new() -> Self {
                Self($crate::base::Options::new()$(.preset($preset))?)
            }

            /// Starts from this board instead of a deal.
            pub fn board(self, board: $crate::base::Board) -> Self {
                Self(self.0.board(board))
            }

            $(
                $(#[$setter_doc])*
                pub fn $name(self, $name: $type) -> Self {
                    $(let $name = $spell($name);)?
                    Self(self.0.set(stringify!($name), $name))
                }
            )*

            /// Checks the options, and starts a game.
            pub fn start(&self) -> $crate::base::Result<$game> {
                <$game>::new(&self.0)
            }
        }

        impl Default for $options {
            fn default() -> Self {
                Self::new()
            }
        }

        impl From<$options> for $crate::base::Options {
            fn from(options: $options) -> Self {
                options.0
            }
        }

        impl From<$options> for $crate::base::Spec {
            fn from(options: $options) -> Self {
                Self::new(<$rules as $crate::traits::Rules>::NAME, options.0)
            }
        }
    };
}

pub(super) use typed_options;
