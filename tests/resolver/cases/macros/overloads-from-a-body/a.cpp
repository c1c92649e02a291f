#include "wrap.h"
typedef struct OpaqueSong *SongHandle;
typedef struct OpaqueFilm *FilmHandle;
namespace media {
struct Song { int length; ~Song(); }; // @song
//                        ^ callers freed!
struct Film { int length; ~Film(); SHARED(Film) }; // @film
WRAPPER(Song, SongHandle)
BOTH(Film, FilmHandle)
}
using namespace media;

int release(SongHandle song, FilmHandle film) {
    delete unwrap(song); // @freed
    delete unwrap(film);
    return unwrap(film)->length + Film::instance().length;
//                       ^ def film!
//                                                 ^ def film!
}
