#include "shell/line_editor.h"

#include <histedit.h>
#include <langinfo.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "shell/failure.h"
#include "shell/signals.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

constexpr int kHistoryEntries = 2000;

/// Empty when no history is to be kept.
std::string find_history_path() {
  if (const char* path = std::getenv("OSTRACA_HISTORY")) {
    return path;
  }
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.ostraca_history";
}

EditLine* open_editor() {
  // SQL text is UTF-8, and in any other locale libedit drops or garbles what is not ASCII.
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") {
    std::setlocale(LC_CTYPE, "C.UTF-8");
  }
  // Prompts are not results, so they go to standard error.
  return el_init("ostraca", stdin, stderr, stderr);
}

}  // namespace

LineEditor::LineEditor()
    : history_path_(find_history_path()),
      history_(history_init(), history_end),
      editor_(open_editor(), el_end) {
  if (!history_ || !editor_) {
    throw std::bad_alloc();
  }
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, kHistoryEntries);
  history(history_.get(), &event, H_LOAD, history_path_.c_str());

  EditLine* editor = editor_.get();
  el_set(editor, EL_CLIENTDATA, this);
  el_set(editor, EL_PROMPT, prompt);
  el_set(editor, EL_HIST, history, history_.get());
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_BIND, "^I", "ed-insert", nullptr);  // Pasted SQL keeps its tabs.
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() {
  HistEvent event;
  history(history_.get(), &event, H_SAVE, history_path_.c_str());
}

bool LineEditor::read(std::string& pending) {
  continuing_ = !pending.empty();
  int length = 0;
  // libedit shows the prompt first, and a Ctrl-D typed before the terminal is switched is lost.
  el_set(editor_.get(), EL_PREP_TERM, 1);
  const char* line = el_gets(editor_.get(), &length);
  if (line == nullptr || interrupted()) {
    ended_ = !interrupted();
    pending.clear();  // Half a DELETE must not run because its author walked away.
    print_notice("\n");
    return false;
  }
  remember(line);
  pending += line;
  return true;
}

const char* LineEditor::prompt(EditLine* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return static_cast<LineEditor*>(self)->continuing_ ? "    ...> " : "ostraca> ";
}

/// A statement of several lines is recalled as one entry.
void LineEditor::remember(std::string_view line) {
  const std::string entry(line.substr(0, line.find_last_not_of(kSpaces) + 1));
  if (entry.empty()) {
    return;
  }
  HistEvent event;
  if (continuing_) {
    history(history_.get(), &event, H_FIRST);
    history(history_.get(), &event, H_ADD, ("\n" + entry).c_str());
  } else {
    history(history_.get(), &event, H_ENTER, entry.c_str());
  }
}

}  // namespace ostraca::shell
