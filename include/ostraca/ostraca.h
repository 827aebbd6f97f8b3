#pragma once

// Everything that a program needs. Start reading at database.h.

#include "ostraca/database.h"
#include "ostraca/error.h"
#include "ostraca/gene.h"
#include "ostraca/loader.h"
#include "ostraca/options.h"
#include "ostraca/result.h"
#include "ostraca/row.h"
#include "ostraca/session.h"
#include "ostraca/statement.h"
#include "ostraca/table.h"
#include "ostraca/value.h"
