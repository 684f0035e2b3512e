//===- SkipSystemHeaders.cpp - Keeps clang-tidy to our code ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang-tidy 19 runs every check on all of LLVM's headers, and then discards
// what it found there. This plugin takes those headers out of the traversal.
//
//===----------------------------------------------------------------------===//

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/ClangTidyModuleRegistry.h"

using namespace clang;
using namespace clang::tidy;

namespace {

struct SkipSystemHeaders : ClangTidyCheck {
  using ClangTidyCheck::ClangTidyCheck;

  // The unit is matched before anything in it is traversed.
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    std::vector<Decl *> Ours;
    for (Decl *D : Result.Context->getTranslationUnitDecl()->decls())
      if (D->getLocation().isValid() &&
          !Result.SourceManager->isInSystemHeader(D->getLocation()))
        Ours.push_back(D);
    Result.Context->setTraversalScope(Ours);
  }
};

struct ProjectModule : ClangTidyModule {
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<SkipSystemHeaders>("project-skip-system-headers");
  }
};

} // namespace

static ClangTidyModuleRegistry::Add<ProjectModule> Registration("project", "");
