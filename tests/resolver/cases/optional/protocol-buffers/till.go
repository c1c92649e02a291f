package till

import pb "example.org/shop/api/moneypb"

func charge(price *pb.Price) int64 {
//                    ^ def price~
    return price.GetTotalCents() // @in_go
    //           ^ def cents~
}
