local total = 0
--    ^ @outer

local function add(cents) -- @add
--                 ^ @cents
  local total = total + cents
  --    ^ @inner
  --            ^ def outer!
  --                    ^ def cents!
  for _, item in ipairs({}) do
  --     ^ @item
    print(add(item), total)
    --    ^ def add!
    --        ^ def item!
    --               ^ def inner!
  end
end
