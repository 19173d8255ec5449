# What labellers are shown. All of it is model-written, and the answers are model-labelled.

labelling:
  - Each sentence has two numbers between double stars. Suppose that one were larger. What would you expect of the other?
  - "Positive: it would be larger too. The fence is **40** metres long and took **9** tins of paint."
  - "Negative: it would be smaller. With **5** pumps running, the cellar was dry in **3** hours."
  - "Neutral: there is no telling, or no link. The school has **14** classrooms and lies **6** km from the sea."
  - "Unanswerable: you cannot make sense of the sentence or its numbers. Use this rarely."

writing:
  - Each row describes two things of which one falls as the other rises. Write one natural sentence that gives a number for each.
  - Put double stars around those two numbers, and around nothing else. State the facts, but not the link between them.
  - "For 'More pumps drain a cellar sooner': With **5** pumps running, the cellar was dry in **3** hours."

qualification:
  The aquarium holds **300** litres and needs a heater of **250** watts.: positive
  Our dentist has **4** children and keeps her practice on floor **7** of the tower.: neutral
  A crew of **12** pickers cleared the orchard in **4** days.: negative
  The wedding had **140** guests, and the caterer charged **9,800** euros.: positive
  After **6** hours of playing video, the tablet's battery stood at **22** percent.: negative
  The novel runs to **410** pages, and its author is **1.72** metres tall.: neutral
  The flight covers **5,600** km and lasts about **seven** hours.: positive
  The prize was split evenly among **8** winners, who took home **1,250** pounds each.: negative
  Bus **36** stops outside a bakery that sells **15** kinds of bread.: neutral
  The roof carries **24** solar panels, which yield **8,400** kWh a year.: positive

prompts:
  - The higher a place lies, the colder its air.
  - The higher a place lies, the lower the temperature at which water boils.
  - The farther a town is from the equator, the cooler its year.
  - The deeper the water, the less sunlight reaches it.
  - The warmer a lake, the less oxygen it holds.
  - The more cloudy days a place has, the fewer hours of sunshine it gets.
  - The longer a drought lasts, the lower a reservoir stands.
  - The farther from an earthquake's centre, the weaker the shaking.
  - The warmer the winter, the thinner the ice on a lake.
  - The farther a planet is from its star, the slower it moves.
  - The higher a satellite's orbit, the fewer times a day it circles the Earth.
  - The higher a wave's frequency, the shorter its wavelength.
  - The longer a string, the lower its note.
  - The harder a gas is squeezed, the less room it takes.
  - The older a radioactive sample, the less of it is left.
  - The greater a circuit's resistance, the smaller the current.
  - The thicker a wall's insulation, the less heat is lost.
  - The farther from a loudspeaker, the quieter the sound.
  - The longer a candle has burnt, the shorter it is.
  - The more salt in water, the lower its freezing point.
  - The larger a mammal, the slower its heart.
  - The older a baby, the fewer hours it sleeps.
  - The more an athlete trains, the lower the resting pulse.
  - The heavier the weight, the fewer times it can be lifted.
  - The longer the race, the lower the runner's average speed.
  - The more people are vaccinated, the fewer fall ill.
  - The longer since a dose was taken, the less of it is in the blood.
  - The later an ambulance arrives, the lower the chance of survival.
  - The older a listener, the lower the highest pitch that can be heard.
  - The more cats on a farm, the fewer mice.
  - The older a car, the less it sells for.
  - The higher a ticket's price, the fewer are sold.
  - The larger the order, the lower the price of each piece.
  - The larger the deposit, the smaller the monthly repayment.
  - The longer a loan's term, the smaller each instalment.
  - The better a borrower's credit score, the lower the interest rate.
  - The farther a flat is from the city centre, the lower its rent.
  - The larger the discount, the less the customer pays.
  - The larger the harvest, the lower the price of grain.
  - The higher an insurance policy's excess, the lower its premium.
  - The faster a train, the shorter the journey.
  - The heavier an aircraft's cargo, the shorter its range.
  - The steeper the hill, the slower the cyclist.
  - The more buses serve a route, the shorter the wait.
  - The farther a tyre has run, the shallower its tread.
  - The denser the traffic, the lower its speed.
  - The faster a connection, the shorter the download.
  - The brighter a screen, the fewer hours the battery lasts.
  - The larger each photograph, the fewer fit on a memory card.
  - The more processors share a job, the sooner it ends.
  - The more walls stand between a router and a laptop, the slower the link.
  - The more tills are open, the shorter the queue.
  - The more guests share a cake, the smaller each slice.
  - The more powerful a kettle, the sooner it boils.
  - The warmer the kitchen, the sooner the dough rises.
  - The larger the tiles, the fewer are needed for a floor.
  - The larger the type, the fewer words fit on a page.
  - The more lessons a pupil misses, the lower the exam mark.
  - The more goals a team concedes, the fewer points it wins.
  - The farther the target, the smaller the share of shots that hit it.
