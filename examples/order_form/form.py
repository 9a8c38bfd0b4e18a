"""A small order form with one planted fault, and the few lines that let `tcsat run` drive it."""

import json
import sys

CATALOGUE = {"lamp": 40, "sofa": 3}

Form = dict[str, str]


def fill_in(typed: Form) -> Form:
    """Return the fields as the form shows them: names are trimmed, products lose punctuation."""
    product = "".join(filter(str.isalpha, typed["Product"]))
    return {**typed, "Name": typed["Name"].strip(), "Product": product}


def can_submit(form: Form) -> bool:
    return form["Product"].isalpha() and form["Quantity"].isdigit()


def submit(form: Form) -> str:
    if not can_submit(form):
        return "nothing sent"
    # The fault: wrapped express orders are looked up under a code that does not exist.
    is_faulty = form["Delivery"] == "express" and form["Gift wrap"] == "yes"
    stock = CATALOGUE.get(form["Product"] + ("-wrapped" if is_faulty else ""))
    if stock is None:
        return "not in catalogue"
    return "accepted" if int(form["Quantity"]) <= stock else "on back order"


def main() -> None:
    request = json.load(sys.stdin)
    if request["step"] == "Fill in":
        form = fill_in(request["values"])
        button = "enabled" if can_submit(form) else "disabled"
        json.dump({"values": form, "outputs": {"Button": button}}, sys.stdout)
    else:
        json.dump({"outputs": {"Result": submit(request["values"])}}, sys.stdout)


if __name__ == "__main__":
    main()
