// The exercises chosen for a sheet, in order.

import { bank } from "./bank.js";
import { kept } from "./kept.js";

export const basket = await kept("basket", []);

export const identity = ({ id, stem, options }) => JSON.stringify([id, stem, options]);

export const isInBasket = (exercise) => basket.value.some((each) => identity(each) === identity(exercise));

export function addToBasket(...exercises) {
  basket.set([...basket.value, ...exercises.filter((exercise) => !isInBasket(exercise))]);
}

/** Put other exercises, or none, in the place of one. */
export function replaceInBasket(exercise, ...others) {
  basket.set(basket.value.flatMap((each) => (identity(each) === identity(exercise) ? others : [each])));
}

// Otherwise a key that has been corrected would still be printed.
bank.watch((stored) => stored && replaceInBasket(stored, stored));
