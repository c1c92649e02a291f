struct Money { Money &operator*=(int); };
void tax(Money money) { money *= 3; }
