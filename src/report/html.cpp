#include <celm/data/pictures.hpp>

#include "report/html.hpp"

namespace celm::report {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --line: #8885; --faint: #7d838c; --right: 37 110 210; --wrong: 215 70 45 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin-bottom: 0 }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .2rem }
p, dt, figcaption small { color: var(--faint) }
p { margin: 0 0 .8rem }
dl, .gallery { display: flex; flex-wrap: wrap; gap: 1rem }
dl div { border: 1px solid var(--line); border-radius: 8px; padding: .5rem 1rem }
dd { margin: 0; font-size: 1.4rem; font-weight: 600 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
th { font-weight: 500; max-width: 16rem; overflow: hidden; text-overflow: ellipsis }
th:first-child, .text { text-align: left }
.matrix td { text-align: center; padding: .3rem; min-width: 1.6rem; border: 1px solid var(--line) }
.matrix th { border: 0 }
.matrix thead th { vertical-align: bottom; text-align: center; padding: .3rem 0 }
.matrix thead span { writing-mode: vertical-rl; transform: rotate(180deg); max-height: 9rem; overflow: hidden }
.dense { font-size: 11px }
.dense td { padding: 0 .15rem; min-width: .9rem }
.dense tbody th { padding: 0 .4rem }
figure { margin: 0; width: 7rem; font-size: 13px; line-height: 1.3 }
figure img { width: 100%; border-radius: 4px }
img { image-rendering: pixelated; max-width: 100% }
svg { width: 22rem; max-width: 100%; font-size: 11px; fill: currentColor }
)";

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    unsigned word = 0;
    for (std::size_t k = 0; k < 3; ++k)
      word = word << 8 | (k < three.size() ? static_cast<unsigned char>(three[k]) : 0);
    for (std::size_t k = 0; k < 4; ++k) text += k <= three.size() ? digits[word >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    safe += std::string_view{"&<>\"'"}.contains(letter) ? concat("&#", int{letter}, ';') : std::string{letter};
  }
  return safe;
}

std::string image_element(const Tensor<float>& image, std::string_view description) {
  return concat(R"(<img alt=")", escaped(description), R"(" src="data:image/png;base64,)",
                base64(encode_png(image)), R"(">)");
}

std::string page(std::string_view title, std::string_view body) {
  return concat(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>)",
                escaped(title), "</title>\n<style>", style, "</style>\n<h1>", escaped(title), "</h1>\n", body,
                "</html>\n");
}

}  // namespace celm::report
