total = 0

class Till
  LIMIT = 3
# ^ @limit

  def total  # @method
  end

  def add(items)
  #       ^ @items
    sum = total
#   ^ @sum
    #     ^ def method!
    items.each do |item|
#   ^ def items!
    #              ^ @item
      sum = item + LIMIT
#     ^ def sum!
      #     ^ def item!
      #            ^ def limit!
    end
  end
end
