#include "query/page.h"

#include "types/convert.h"

namespace ostraca::query {

Page::Page(Context& context, OperatorPtr input, const Query& query, std::span<const SortTerm> order,
           std::vector<Field> fields)
    : Operator(context, std::move(input)),
      query_(query),
      order_(order),
      reversed_(context, std::move(fields)) {}

TokenCodec& Page::codec() {
  return codec_ ? *codec_ : codec_.emplace(query_, order_);
}

// As in SQLite, a negative count means none.
std::uint64_t Page::count_in(const std::optional<Expr>& clause, std::string_view name,
                             std::uint64_t absent) {
  if (!clause) {
    return absent;
  }
  ValueView count = evaluate(*clause, context_.scope(nullptr, scratch_));
  if (count.is_null()) {
    fail(ErrorCode::Type, "{} needs a whole number, not NULL", name);
  }
  try {
    count = count.type() == Type::BigInt ? count : convert(count, {Type::BigInt}, scratch_);
  } catch (const Error& error) {
    fail(error.code(), "{} needs a whole number: {}", name, error.what());
  }
  return count.integer() < 0 ? absent : count.integer();
}

void Page::read_clauses() {
  scratch_.reset();
  window_ = {nullptr, query_.before, count_in(query_.offset, "OFFSET", 0),
             count_in(query_.limit, "LIMIT", kNoLimit)};
  const ValueView token =
      query_.token ? evaluate(*query_.token, context_.scope(nullptr, scratch_)) : ValueView();
  if (token.type() == Type::Text) {
    codec().decode(token.bytes(), context_.parameters, start_);
    window_.start = &start_;
  } else if (!token.is_null()) {
    fail(ErrorCode::BadToken, "a cursor token is TEXT, not {}", type_name(token.type()));
  }
}

// False if the window is known to be empty.
bool Page::open_input(Window window) {
  if (order_.empty()) {  // There is at most one row, which a cut is either before or after.
    if (window.start != nullptr && window.start->after != window.backward) {
      return false;
    }
    window = {.offset = window.offset, .limit = window.limit};
  }
  input_->open(window);
  return true;
}

void Page::open(const Window& /*ignored*/) {
  read_clauses();
  pulled_ = 0;
  has_rows_ahead_.reset();
  exhausted_ = window_.limit == 0 || !open_input(window_);
  if (window_.backward) {
    reversed_.start();
    std::string position;
    while (const ValueView* row = pull()) {
      position.clear();
      append_key(position, pulled_, true);
      reversed_.add(position, row);
    }
  }
}

const ValueView* Page::next() {
  return window_.backward ? reversed_.next() : pull();
}

const ValueView* Page::pull() {
  if (exhausted_ || pulled_ == window_.limit) {
    return nullptr;
  }
  const ValueView* row = input_->next();
  exhausted_ = row == nullptr;
  if (exhausted_) {
    return nullptr;
  }
  if (++pulled_ == 1 && (window_.start != nullptr || window_.offset > 0)) {
    note_cut(behind_, row, window_.backward);
  }
  if (pulled_ == window_.limit) {
    note_cut(ahead_, row, !window_.backward);
  }
  return row;
}

void Page::note_cut(Cut& cut, const ValueView* row, bool after) {
  cut.key.clear();
  cut.after = after;
  append_sort_key(cut.key, order_, context_.scope(row, scratch_));
}

void Page::close() {
  if (window_.backward) {
    reversed_.clear();
  }
  input_->close();
}

bool Page::has_rows_ahead() {
  if (!has_rows_ahead_) {
    has_rows_ahead_ = !exhausted_ && input_->has_next();
  }
  return *has_rows_ahead_;
}

std::optional<std::string> Page::token_ahead() {
  return has_rows_ahead() ? std::optional(codec().encode(ahead_, context_.parameters))
                          : std::nullopt;
}

std::optional<std::string> Page::token_behind() {
  if (window_.limit == 0 || (window_.start == nullptr && window_.offset == 0)) {
    return std::nullopt;
  }
  if (pulled_ == 0) {
    behind_ = window_.offset > 0 ? Cut{{}, !window_.backward} : start_;
  }
  // Unless rows were skipped, only a look tells: those before the token may have been deleted.
  if (pulled_ == 0 || window_.offset == 0) {
    has_rows_ahead();
    if (!open_input({&behind_, !window_.backward, 0, 1}) || !input_->has_next()) {
      return std::nullopt;
    }
  }
  return codec().encode(behind_, context_.parameters);
}

void Page::rehearse(const Window& /*ignored*/) {
  read_clauses();
  input_->rehearse(window_);
}

std::string Page::describe() {
  std::string text =
      window_.limit == kNoLimit ? "Take all rows" : fmt::format("Limit {}", window_.limit);
  if (window_.offset > 0) {
    text += fmt::format(", offset {}", window_.offset);
  }
  if (window_.start != nullptr) {
    text += window_.backward ? ", before the cursor" : ", after the cursor";
  }
  return text;
}

}  // namespace ostraca::query
