#pragma once

#include <string>

namespace ostraca::shell {

/// An open file, with the name that messages call it by.
class Descriptor {
 public:
  /// Takes the flags of open(2). Throws `std::system_error`.
  static Descriptor open(const std::string& path, int flags);
  static Descriptor standard_input();
  static Descriptor standard_output();

  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  /// Leaves the standard streams open.
  ~Descriptor();

  int number() const { return number_; }
  const std::string& name() const { return name_; }
  bool is_terminal() const;

 private:
  Descriptor(int number, std::string name);

  int number_;
  std::string name_;
};

/// Fills any standard stream that the parent left closed. Otherwise a file of the database would
/// take its number, and results would be written into it.
void reserve_standard_descriptors();

}  // namespace ostraca::shell
