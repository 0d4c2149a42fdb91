// The header compiles alone as C++, and its functions link with C names.

#include "gridrules.h"

int main() {
    int32_t version = 0;
    return gr_interface_version(&version) != 0 || version != GR_INTERFACE_VERSION;
}
