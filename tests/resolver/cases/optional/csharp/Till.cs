namespace Shop
{
    class Till : Base
    {
        int total;
        //  ^ @field
        public Item Last { get; set; } // @last

        void Add(int total) // @add
        //           ^ @parameter
        {
            this.total = total;
            //   ^ def field!
            //           ^ def parameter!
            foreach (var item in Items)
            //           ^ @item
            {
                Add(item.Price);
//              ^ def add!
                //  ^ def item!
            }
            Last.Weigh();
//          ^ def last!
            //   ^ def weigh~
        }
    }
}
