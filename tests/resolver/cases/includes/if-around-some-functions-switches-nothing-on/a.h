enum { ONLY }; // @only
