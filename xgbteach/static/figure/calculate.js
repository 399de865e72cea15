// What a typed answer can mean: 0.375, 0,375, 3/8, 37.5%, "17 rows", "gain = (1 + 2) × 3²".

// A comma may be a decimal mark or stand between thousands, so there can be two readings.
function readings(text, percent) {
  const plain = text.replaceAll("²", "^2").normalize("NFKC");
  const operated = withPlainOperators(afterLastEquals(plain));
  const sum = withoutSpacedThousands(withoutUnit(withMillions(operated)));
  const spellings = [sum.replaceAll(",", "."), withoutCommaThousands(sum)];
  return spellings.map((one) => calculate(one, percent)).filter(Number.isFinite);
}

// "gain = 1 + 2 =" gives " 1 + 2".
function afterLastEquals(text) {
  return text.replace(/[=≈\s]+$/, "").replace(/^.*[=≈~]/, "");
}

// "[−6 ÷ 2] x 3" gives "(-6 / 2) * 3".
function withPlainOperators(text) {
  return text
    .replace(/[[{]/g, "(")
    .replace(/[\]}]/g, ")")
    .replace(/[−–—]/g, "-")
    .replace(/[÷⁄]/g, "/")
    .replaceAll("**", "^")
    .replace(/[×·⋅]|x(?=\s*[-\d(.])/g, "*");
}

// "35M" gives "35e6".
function withMillions(text) {
  return text.replace(/(?<=\d)M(?!\p{L})/gu, "e6");
}

// "$17" and "17 rows." give "17".
function withoutUnit(text) {
  return text.replace(/\p{Sc}/gu, "").replace(/(?<=[\d)%])[\p{L}\s_]*\.?\s*$/u, "");
}

// "35 000" gives "35000".
function withoutSpacedThousands(text) {
  return text.replace(/(?<=\d) (?=\d{3}(?!\d))/g, "");
}

// "35,000" gives "35000", and "0,375" stays.
function withoutCommaThousands(text) {
  const grouped = /(?<![\d.])[1-9]\d{0,2}(,\d{3})+(?!\d)/g;
  return text.replace(grouped, (number) => number.replaceAll(",", ""));
}

// Numbers with + - * / ^ % and brackets. Anything else gives NaN.
function calculate(text, percent) {
  const tokens = text.match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\S/gi) ?? [];
  const take = (sign) => tokens[0] === sign && tokens.shift();

  function sum() {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-") value += product();
    return value;
  }
  function product() {
    let value = signed();
    while (true) {
      if (take("*") || tokens[0] === "(") value *= signed();
      else if (take("/")) value /= signed();
      else return value;
    }
  }
  function signed() {
    if (take("-")) return -signed();
    if (take("+")) return signed();
    let value = single();
    if (take("%")) value *= percent;
    return take("^") ? value ** signed() : value;
  }
  function single() {
    if (!take("(")) return Number(tokens.shift());
    const value = sum();
    return take(")") ? value : NaN;
  }
  const value = sum();
  return tokens.length ? NaN : value;
}
