# Gives one of the project's own targets the strict warnings.
function(ostraca_set_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wold-style-cast -Woverloaded-virtual -Wno-missing-field-initializers
    # GCC 12 reports these inside std::string and Boost's small_vector, wrongly.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overread>
    $<$<BOOL:${OSTRACA_WERROR}>:-Werror>)
endfunction()
