class Item
{
    public void Weigh() {} // @weigh
}
