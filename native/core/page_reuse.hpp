#pragma once

namespace meshlens {

/// While one exists, the pages of large arrays that are freed go to later arrays. The system clears every
/// page that it hands out, which takes a fifth of the time of work that makes new arrays each round.
struct PageReuse {
  PageReuse();
  PageReuse(const PageReuse&) = delete;
  ~PageReuse();
};

}  // namespace meshlens
