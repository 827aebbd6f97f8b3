// The modes json and jsonl.

#include <utility>
#include <vector>

#include "shell/printer.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

/// A decimal is a number with all its digits; it never passes through a double.
void append_json_value(std::string& out, ValueView value) {
  if (value.is_null()) {
    out += "null";
  } else if (value.type() == Type::Text) {
    append_json_string(out, value.bytes());
  } else if (is_number(value.type()) || value.type() == Type::Boolean) {
    append_value(out, value);
  } else {
    append_json_string(out, value.to_string());
  }
}

class ObjectWriter {
 public:
  explicit ObjectWriter(Columns columns) {
    for (const Column& column : columns) {
      std::string key = keys_.empty() ? "{" : ",";
      append_json_string(key, column.name);
      keys_.push_back(key + ':');
    }
  }

  void append(const Row& row, std::string& out) const {
    for (std::size_t i = 0; i < row.size(); ++i) {
      out += keys_[i];
      append_json_value(out, row[i]);
    }
    out += '}';
  }

 private:
  std::vector<std::string> keys_;  ///< Each with the punctuation on both its sides.
};

class JsonPrinter : public Printer {
 public:
  explicit JsonPrinter(Columns columns) : objects_(columns) {}

  void begin(std::string& out) override { out += '['; }

  void add(const Row& row, std::string& out) override {
    if (!std::exchange(first_, false)) {
      out += ",\n";
    }
    objects_.append(row, out);
  }

  void end(std::string& out) override { out += "]\n"; }

 private:
  ObjectWriter objects_;
  bool first_ = true;
};

class JsonLinesPrinter : public Printer {
 public:
  explicit JsonLinesPrinter(Columns columns) : objects_(columns) {}

  void add(const Row& row, std::string& out) override {
    objects_.append(row, out);
    out += '\n';
  }

 private:
  ObjectWriter objects_;
};

}  // namespace

std::unique_ptr<Printer> json_printer(Columns columns) {
  return std::make_unique<JsonPrinter>(columns);
}

std::unique_ptr<Printer> json_lines_printer(Columns columns) {
  return std::make_unique<JsonLinesPrinter>(columns);
}

}  // namespace ostraca::shell
