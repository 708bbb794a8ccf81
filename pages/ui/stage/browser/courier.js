// Carries each answer to the stage of its name, which may come onto the page before it or after.

export default function (courier) {
  const couriers = (globalThis.stageCouriers ??= new Map());
  const { name } = courier.data;
  couriers.set(name, courier);
  dispatchEvent(new CustomEvent("stage-answer", { detail: name }));
  return () => couriers.get(name) === courier && couriers.delete(name);
}
