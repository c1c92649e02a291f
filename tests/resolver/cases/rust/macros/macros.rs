macro_rules! getter { // @getter
    ($name:ident, $offset:expr) => {
        fn $name(&self) -> $crate::Count {
            $crate::Count
        }
    };
}

macro_rules! named {
    ($type:ident { $($variant:ident),* }) => {
        pub enum $type { $($variant,)* }

        impl $type {
            pub fn name(self) {} // @name
        }
    };
}
