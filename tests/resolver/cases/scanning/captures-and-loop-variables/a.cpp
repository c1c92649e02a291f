void f(int step, Tree tree) { // @outer
  auto next = [step = step * 2] { return step; }; // @own
//                    ^ def outer!
//                                       ^ def own!
  for (Tree tree : children(tree)) // @child
//                          ^ def outer!
    visit(tree);
//        ^ def child!
  visit(tree);
//      ^ def outer!
}
