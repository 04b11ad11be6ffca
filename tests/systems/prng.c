// Rust's standard library imports this function from bcryptprimitives.dll, which Wine 8 lacks.
#include <windows.h>
// It needs windows.h.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T size) {
    return RtlGenRandom(bytes, size);
}
